<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>io.unionread</groupId><artifactId>trino-plugin</artifactId><version>0.1.0</version></parent>
  <artifactId>trino-local-435</artifactId>
  <description>A Trino 435 cluster on loopback that loads the packaged plugin. Also holds the tests of both plugins.</description>

  <dependencyManagement>
    <dependencies>
      <!-- First, to keep JUnit at the project's version. -->
      <dependency><groupId>org.junit</groupId><artifactId>junit-bom</artifactId><version>6.1.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>io.trino</groupId><artifactId>trino-root</artifactId><version>${trino.version}</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.trino</groupId><artifactId>trino-testing</artifactId>
      <!-- Surefire would take these for more test engines. -->
      <exclusions>
        <exclusion><groupId>junit</groupId><artifactId>junit</artifactId></exclusion>
        <exclusion><groupId>org.testng</groupId><artifactId>testng</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><version>4.7.7</version></dependency>
    <!-- Only so that the plugin is packaged first. -->
    <dependency>
      <groupId>io.unionread</groupId><artifactId>trino-connector-435</artifactId><version>${project.version}</version><scope>test</scope>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>

    <dependency><groupId>io.unionread</groupId><artifactId>sandbox-fixture</artifactId></dependency>
    <dependency>
      <!-- Only so that a parallel build does not add these tests to its two forks. -->
      <groupId>io.unionread</groupId><artifactId>sql-engine</artifactId><version>${project.version}</version><scope>test</scope>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>io.trino</groupId><artifactId>trino-jdbc</artifactId><version>483</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The model of the random histories is compiled from the SQL engine's tests, as far as these tests use it. -->
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${maven.multiModuleProjectDirectory}/sql-engine/src/test/java</root>
              </compileSourceRoots>
              <testIncludes><include>io/unionread/trino/**</include></testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The tests need what the package phase makes. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration><redirectTestOutputToFile>true</redirectTestOutputToFile></configuration>
        <executions><execution><id>default-test</id><phase>integration-test</phase></execution></executions>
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

  <profiles>
    <profile>
      <!-- Off in run-local's build, which so downloads no Hadoop server. -->
      <id>hadoop-services</id>
      <activation><property><name>!maven.test.skip</name></property></activation>
      <dependencies>
        <!-- Only so that it is built before the tests run. -->
        <dependency>
          <groupId>io.unionread</groupId><artifactId>sandbox-hadoop</artifactId><version>${project.version}</version><scope>test</scope>
          <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>trino-483</id>
      <activation><property><name>env.JAVA25_HOME</name></property></activation>
      <dependencies>
        <!-- Only so that it is built before the tests run. -->
        <dependency>
          <groupId>io.unionread</groupId><artifactId>trino-local-483</artifactId><version>${project.version}</version><scope>test</scope>
          <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
