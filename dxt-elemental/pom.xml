<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.dxter</groupId>
    <artifactId>dxter-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>dxt-elemental</artifactId>
  <description>The distributed target: Elemental-style C++ on MPI.</description>

  <properties>
    <!-- Its tests start several ranks each, and those of dxt-blis run at the same time. -->
    <tests.concurrent>false</tests.concurrent>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.dxter</groupId>
      <artifactId>dxt-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dxter</groupId>
      <artifactId>dxt-api</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${project.basedir}/..</directory>
        <includes>
          <include>knowledge-bases/elemental/*.dxt</include>
          <include>knowledge-bases/local/*.dxt</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
