<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-starter-parent</artifactId>
        <version>4.2.0</version>
        <relativePath/>
    </parent>

    <groupId>dev.antiphon</groupId>
    <artifactId>antiphon</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <packaging>pom</packaging>
    <description>A self-hosted speech-to-speech server</description>

    <modules>
        <module>proto</module>
        <module>lib/testing</module>
        <module>lib/test-kafka</module>
        <module>lib/engine</module>
        <module>lib/models</module>
        <module>lib/audio</module>
        <module>lib/picture</module>
        <module>lib/text</module>
        <module>lib/stage</module>
        <!-- Those with the longest tests come first, so that a parallel build does not end waiting for one. -->
        <module>gateway</module>
        <module>asr-scorer-service</module>
        <module>thinker-service</module>
        <module>talker-service</module>
        <module>codec2wav-service</module>
        <module>eval</module>
        <module>cli</module>
    </modules>

    <properties>
        <java.version>25</java.version>
        <!-- An incubator module cannot be added when compiling for a release, so source and target are set instead. -->
        <maven.compiler.release/>
        <maven.compiler.source>25</maven.compiler.source>
        <maven.compiler.target>25</maven.compiler.target>
        <!-- Later versions need Maven 3.9; Debian 12 ships 3.8.7. -->
        <protobuf-maven-plugin.version>3.10.3</protobuf-maven-plugin.version>
        <!-- Later versions send telemetry. -->
        <onnxruntime.version>1.28.0</onnxruntime.version>
        <resilience4j.version>2.4.0</resilience4j.version>
        <!-- As in cli/jvm.options: C2 would otherwise keep a core busy with library code that a test runs only briefly. -->
        <test.jit.flags>-XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000 -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000 -XX:CompileCommand=quiet -XX:CompileCommand=CompileThresholdScaling,dev.antiphon.*::*,0.1</test.jit.flags>
        <!-- The launcher sets it, for the processor. -->
        <test.vector.flag/>
        <test.jvm.flags>--add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ${test.jit.flags} ${test.vector.flag}</test.jvm.flags>
        <errorprone.flags>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.*</errorprone.flags>
        <exec-jar.skip>true</exec-jar.skip>
    </properties>

    <dependencyManagement>
        <dependencies>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-proto</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-testing</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-test-kafka</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-engine</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-models</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-audio</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-picture</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-text</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-stage</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-thinker-service</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-talker-service</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-codec2wav-service</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-asr-scorer-service</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-gateway</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.antiphon</groupId>
                <artifactId>antiphon-eval</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>com.microsoft.onnxruntime</groupId>
                <artifactId>onnxruntime</artifactId>
                <version>${onnxruntime.version}</version>
            </dependency>
        </dependencies>
    </dependencyManagement>

    <dependencies>
        <dependency>
            <groupId>org.jspecify</groupId>
            <artifactId>jspecify</artifactId>
        </dependency>
        <dependency>
            <groupId>org.junit.jupiter</groupId>
            <artifactId>junit-jupiter</artifactId>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.assertj</groupId>
            <artifactId>assertj-core</artifactId>
            <scope>test</scope>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <artifactId>maven-compiler-plugin</artifactId>
                <configuration>
                    <proc>none</proc>
                </configuration>
            </plugin>
            <plugin>
                <artifactId>maven-surefire-plugin</artifactId>
                <configuration>
                    <argLine>${test.jvm.flags}</argLine>
                    <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
                    <environmentVariables>
                        <!-- Without these DJL reports usage and looks for its native library on the network. -->
                        <OPT_OUT_TRACKING>true</OPT_OUT_TRACKING>
                        <DJL_OFFLINE>true</DJL_OFFLINE>
                        <RUST_FLAVOR>cpu</RUST_FLAVOR>
                    </environmentVariables>
                    <systemPropertyVariables>
                        <antiphon.root>${maven.multiModuleProjectDirectory}</antiphon.root>
                    </systemPropertyVariables>
                </configuration>
            </plugin>
            <plugin>
                <groupId>com.diffplug.spotless</groupId>
                <artifactId>spotless-maven-plugin</artifactId>
                <version>3.11.0</version>
                <configuration>
                    <java>
                        <palantirJavaFormat>
                            <version>2.103.0</version>
                        </palantirJavaFormat>
                    </java>
                </configuration>
            </plugin>
        </plugins>
    </build>

    <profiles>
        <!-- Off by default, so that a first start does not wait for the linters. `./antiphon test` turns it on. -->
        <profile>
            <id>lint</id>
            <build>
                <plugins>
                    <plugin>
                        <groupId>com.diffplug.spotless</groupId>
                        <artifactId>spotless-maven-plugin</artifactId>
                        <executions>
                            <execution>
                                <phase>validate</phase>
                                <goals>
                                    <goal>check</goal>
                                </goals>
                            </execution>
                        </executions>
                    </plugin>
                    <plugin>
                        <artifactId>maven-compiler-plugin</artifactId>
                        <configuration>
                            <failOnWarning>true</failOnWarning>
                            <compilerArgs>
                                <arg>-XDcompilePolicy=simple</arg>
                                <arg>--should-stop=ifError=FLOW</arg>
                            </compilerArgs>
                            <annotationProcessorPaths>
                                <path>
                                    <groupId>com.google.errorprone</groupId>
                                    <artifactId>error_prone_core</artifactId>
                                    <version>2.53.0</version>
                                </path>
                                <path>
                                    <groupId>com.uber.nullaway</groupId>
                                    <artifactId>nullaway</artifactId>
                                    <version>0.14.4</version>
                                </path>
                            </annotationProcessorPaths>
                        </configuration>
                        <executions>
                            <execution>
                                <id>default-compile</id>
                                <configuration>
                                    <compilerArgs combine.children="append">
                                        <arg>${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.antiphon -XepOpt:NullAway:UnannotatedSubPackages=dev.antiphon.v1 -XepOpt:NullAway:JSpecifyMode=true</arg>
                                    </compilerArgs>
                                </configuration>
                            </execution>
                            <execution>
                                <id>default-testCompile</id>
                                <configuration>
                                    <compilerArgs combine.children="append">
                                        <arg>${errorprone.flags} -Xep:NullAway:OFF</arg>
                                    </compilerArgs>
                                </configuration>
                            </execution>
                        </executions>
                    </plugin>
                </plugins>
            </build>
        </profile>
        <!-- Each service as an executable jar. The launcher needs none of them, so its build leaves them out. -->
        <profile>
            <id>exec-jars</id>
            <build>
                <plugins>
                    <plugin>
                        <groupId>org.springframework.boot</groupId>
                        <artifactId>spring-boot-maven-plugin</artifactId>
                        <configuration>
                            <classifier>exec</classifier>
                            <skip>${exec-jar.skip}</skip>
                        </configuration>
                    </plugin>
                </plugins>
            </build>
        </profile>
    </profiles>
</project>
