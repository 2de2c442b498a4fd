<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.jcuda-rs</groupId>
    <artifactId>jcuda-rs-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>jcuda-rs-examples</artifactId>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.jcuda-rs</groupId>
      <artifactId>jcuda-rs</artifactId>
    </dependency>
  </dependencies>

  <build>
    <directory>${root}/target/examples</directory>
    <outputDirectory>${root}/target/example-classes</outputDirectory>
  </build>

  <profiles>
    <profile>
      <id>example</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>fetch-nvrtc</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <commandlineArgs>-m tools.build.fetch --example</commandlineArgs>
                </configuration>
              </execution>
              <execution>
                <id>run-example</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>--enable-native-access=ALL-UNNAMED</argument>
                    <argument>-cp</argument>
                    <classpath/>
                    <argument>example.Tour</argument>
                    <argument>target/edges.png</argument>
                  </arguments>
                  <environmentVariables>
                    <JCUDA_NVRTC_LIBRARY>${nvrtc}</JCUDA_NVRTC_LIBRARY>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
