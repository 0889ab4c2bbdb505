<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>io.unionread</groupId><artifactId>unionread-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>benchmarks</artifactId>
  <description>Union Read beside Flink, Trino and DuckDB on the bare lake files.</description>

  <dependencies>
    <!-- Before Fluss's client, which bundles an older version of this API. -->
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId></dependency>
    <dependency><groupId>io.unionread</groupId><artifactId>cli</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>com.mysql</groupId><artifactId>mysql-connector-j</artifactId><version>26.10.0</version><scope>runtime</scope></dependency>
    <!-- Paimon's own S3 file system, for its own reader. -->
    <dependency><groupId>org.apache.paimon</groupId><artifactId>paimon-s3</artifactId><version>1.4.2</version></dependency>
    <!-- Iceberg's generic reader. -->
    <dependency><groupId>org.apache.iceberg</groupId><artifactId>iceberg-data</artifactId><version>${iceberg.version}</version></dependency>
    <dependency><groupId>org.apache.iceberg</groupId><artifactId>iceberg-parquet</artifactId><version>${iceberg.version}</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- The launcher runs the benchmark with this class path, and builds again when a source file is newer. -->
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
