<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>io.unionread</groupId><artifactId>trino-plugin</artifactId><version>0.1.0</version></parent>
  <artifactId>trino-connector-483</artifactId>
  <description>The plugin for Trino 483, packaged as target/plugin/unionread.</description>

  <properties>
    <trino.version>483</trino.version>
    <shared.sources>${project.basedir}/../connector/src/main/java</shared.sources>
    <adapter.sources>${project.basedir}/src/main/java</adapter.sources>
    <!-- A plugin's jars load in name order, so the copy of this API in Fluss's client wins. -->
    <slf4j.version>1.7.36</slf4j.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- A plugin gets Jackson's annotations from the host, and a Jackson newer than those does not start. -->
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>2.22.1</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>io.trino</groupId><artifactId>trino-spi</artifactId><version>${trino.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>io.unionread</groupId><artifactId>scanner-jni</artifactId><version>${project.version}</version></dependency>
    <!-- For the two classes of metrics that a coordinator can read. -->
    <dependency>
      <groupId>io.trino</groupId><artifactId>trino-plugin-toolkit</artifactId><version>${trino.version}</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>io.airlift</groupId><artifactId>units</artifactId><version>1.13</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-jdk14</artifactId><version>${slf4j.version}</version><scope>runtime</scope></dependency>
    <!-- Trino's JSON mapper defines lambdas in the plugin's class loader, and they call this library. -->
    <dependency><groupId>com.fasterxml.jackson.module</groupId><artifactId>jackson-module-blackbird</artifactId><scope>runtime</scope></dependency>
  </dependencies>

  <build>
    <resources><resource><directory>../connector/src/main/resources</directory></resource></resources>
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
        <artifactId>maven-jar-plugin</artifactId>
        <configuration><outputDirectory>${plugin.folder}</outputDirectory></configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration><includeScope>runtime</includeScope><outputDirectory>${plugin.folder}</outputDirectory></configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
