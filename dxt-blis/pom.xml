<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.dxter</groupId>
    <artifactId>dxter-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>dxt-blis</artifactId>
  <description>The threaded target: BLIS-style C on vector microkernels.</description>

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
          <include>knowledge-bases/blis/*.dxt</include>
          <include>knowledge-bases/microkernels/*.dxt</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
