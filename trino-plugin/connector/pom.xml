<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>io.unionread</groupId><artifactId>trino-plugin</artifactId><version>0.1.0</version></parent>
  <artifactId>trino-connector-435</artifactId>
  <description>The plugin for Trino 435, and so for Doris, packaged as target/plugin/unionread.</description>

  <properties>
    <!-- A plugin's jars load in name order, so the copy of this API in Fluss's client wins. -->
    <slf4j.version>1.7.36</slf4j.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- A plugin gets Jackson's annotations from the host, and a Jackson newer than those does not start. -->
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>2.15.3</version><type>pom</type><scope>import</scope></dependency>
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
      <groupId>io.airlift</groupId><artifactId>units</artifactId><version>1.10</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-jdk14</artifactId><version>${slf4j.version}</version><scope>runtime</scope></dependency>
  </dependencies>

  <build>
    <plugins>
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
