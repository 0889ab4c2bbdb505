<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>module</id>
  <!-- It holds only jars, which are compressed already. -->
  <formats><format>tar</format></formats>
  <baseDirectory>unionread-${project.version}</baseDirectory>
  <fileSets>
    <fileSet><directory>${module.folder}</directory><outputDirectory>lib/lake-lance</outputDirectory></fileSet>
  </fileSets>
</assembly>
