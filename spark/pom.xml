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
  <artifactId>jcuda-rs-spark</artifactId>

  <name>jcuda-rs-spark</name>
  <description>GPU tasks, batches and gangs for Apache Spark 3.5 and 4</description>

  <properties>
    <spark.version>3.5.10</spark.version>
    <spark4.version>4.3.0</spark4.version>
    <!-- What spark-submit would open. -->
    <spark.jvm>--add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --enable-native-access=ALL-UNNAMED</spark.jvm>
    <kmeans>16 10</kmeans>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.jcuda-rs</groupId>
      <artifactId>jcuda-rs</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.12</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>jcuda-rs-spark</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- Some of Spark's jars name annotations and other jars that are not there. -->
            <arg>-Xlint:-classfile,-path</arg>
            <arg>-proc:none</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>jcuda.rs.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <!-- For the benchmark. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/class-path</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>${spark.jvm} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <reuseForks>false</reuseForks>
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <workingDirectory>${project.build.directory}/scratch</workingDirectory>
          <forkedProcessTimeoutInSeconds>600</forkedProcessTimeoutInSeconds>
          <systemPropertyVariables>
            <jcuda.test.testbed>${root}/target/testbed</jcuda.test.testbed>
          </systemPropertyVariables>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
            <SPARK_HOME>${project.build.directory}/scratch</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.12</SPARK_SCALA_VERSION>
            <JCUDA_DOUBLE_DEVICES>2</JCUDA_DOUBLE_DEVICES>
            <!-- A later one is asked for a kernel's parameters, which the test driver cannot know. -->
            <JCUDA_DOUBLE_DRIVER_VERSION>12030</JCUDA_DOUBLE_DRIVER_VERSION>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <id>spark3</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
          <!-- The same classes, with Spark 4 and Scala 2.13 in place of what they were built with. -->
          <execution>
            <id>spark4</id>
            <goals>
              <goal>integration-test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>spark4</reportNameSuffix>
              <classpathDependencyScopeExclude>compile</classpathDependencyScopeExclude>
              <additionalClasspathElements>
                <element>${root}/target/jcuda-rs.jar</element>
              </additionalClasspathElements>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-mllib_2.13</artifactId>
                  <version>${spark4.version}</version>
                  <!-- One of its dependencies would bring an older Scala than Spark needs. -->
                  <exclusions>
                    <exclusion>
                      <groupId>org.scala-lang</groupId>
                      <artifactId>*</artifactId>
                    </exclusion>
                  </exclusions>
                </dependency>
                <dependency>
                  <groupId>org.scala-lang</groupId>
                  <artifactId>scala-reflect</artifactId>
                  <version>2.13.18</version>
                </dependency>
              </additionalClasspathDependencies>
              <environmentVariables>
                <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
              </environmentVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>kmeans</id>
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
                <id>run-kmeans</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>${spark.jvm} -Dspark.ui.enabled=false -classpath %classpath jcuda.rs.spark.example.KMeans ${kmeans}</commandlineArgs>
                  <environmentVariables>
                    <JCUDA_NVRTC_LIBRARY>${nvrtc}</JCUDA_NVRTC_LIBRARY>
                    <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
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
