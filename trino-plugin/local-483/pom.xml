<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>io.unionread</groupId><artifactId>trino-plugin</artifactId><version>0.1.0</version></parent>
  <artifactId>trino-local-483</artifactId>
  <description>A Trino 483 cluster on loopback that loads the packaged plugin.</description>

  <properties>
    <trino.version>483</trino.version>
    <shared.sources>${project.basedir}/../local/src/main/java</shared.sources>
    <adapter.sources>${project.basedir}/src/main/java</adapter.sources>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>io.trino</groupId><artifactId>trino-root</artifactId><version>${trino.version}</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>io.trino</groupId><artifactId>trino-testing</artifactId></dependency>
    <dependency><groupId>io.trino</groupId><artifactId>trino-exchange-filesystem</artifactId></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><version>4.7.7</version></dependency>
    <!-- Only so that the plugin is packaged first. -->
    <dependency>
      <groupId>io.unionread</groupId><artifactId>trino-connector-483</artifactId><version>${project.version}</version><scope>test</scope>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <fork>true</fork>
              <executable>${env.JAVA25_HOME}/bin/javac</executable>
              <release>25</release>
              <!-- Error Prone has seen the shared sources, in the module for 435. -->
              <compilerArgs combine.self="override"/>
              <annotationProcessorPaths combine.self="override"/>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- run-local builds again when a source file is newer than this one. -->
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/built.classpath</outputFile>
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
