<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>io.unionread</groupId><artifactId>unionread-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>lake-lance</artifactId>
  <description>The optional reader of Lance lakes, and the plugin with which the sandbox tiers to one.</description>

  <properties>
    <!-- All that an installation needs, as it lies in a release's lib folder. -->
    <module.folder>${project.build.directory}/lake-lance</module.folder>
  </properties>

  <dependencies>
    <!-- First, because the Fluss client bundles an older copy. -->
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>io.unionread</groupId><artifactId>scanner-jni</artifactId><version>${project.version}</version><scope>provided</scope></dependency>
    <dependency>
      <!-- Arrow and Jackson come from the installation. Lance's namespace clients are not used. -->
      <groupId>org.lance</groupId><artifactId>lance-core</artifactId><version>7.0.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>org.questdb</groupId><artifactId>jar-jni</artifactId><version>1.1.1</version><scope>runtime</scope>
    </dependency>
    <dependency>
      <!-- Lance's scanner implements one of its interfaces. This is the version that Lance declares. -->
      <groupId>org.apache.arrow</groupId><artifactId>arrow-dataset</artifactId><version>18.3.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>

    <dependency><groupId>io.unionread</groupId><artifactId>sql-engine</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>io.unionread</groupId><artifactId>sandbox-fixture</artifactId></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><scope>test</scope></dependency>
  </dependencies>

  <build>
    <finalName>lake-lance</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${module.folder}</outputDirectory>
          <archive><manifest><addClasspath>true</addClasspath></manifest></archive>
        </configuration>
      </plugin>
      <plugin>
        <!-- Fluss's plugin is copied as a bare jar, for the reason given in the sandbox's server module. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <version>2.8</version>
        <executions>
          <execution>
            <id>lake-plugin</id>
            <phase>generate-resources</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <outputDirectory>${module.folder}/sandbox/lance</outputDirectory>
              <artifactItems>
                <artifactItem><groupId>org.apache.fluss</groupId><artifactId>fluss-lake-lance</artifactId><version>0.9.1-incubating</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
          <execution>
            <id>libraries</id>
            <phase>prepare-package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <outputDirectory>${module.folder}</outputDirectory>
              <includeArtifactIds>lance-core,jar-jni,arrow-dataset</includeArtifactIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <unionread.sandbox.classpath>${sandbox.build}/classes${path.separator}${sandbox.build}/lib/*${path.separator}${module.folder}/sandbox/*</unionread.sandbox.classpath>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>archive</id>
      <activation><property><name>!quick</name></property></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals><goal>single</goal></goals>
                <configuration>
                  <descriptors><descriptor>archive.xml</descriptor></descriptors>
                  <finalName>unionread-lance-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
