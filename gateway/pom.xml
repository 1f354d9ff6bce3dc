<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.antiphon</groupId>
        <artifactId>antiphon</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>antiphon-gateway</artifactId>
    <description>The public API; owns each turn</description>

    <properties>
        <start-class>dev.antiphon.gateway.GatewayApplication</start-class>
        <exec-jar.skip>false</exec-jar.skip>
    </properties>

    <dependencies>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-stage</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-audio</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-picture</artifactId>
        </dependency>
        <dependency>
            <groupId>io.github.resilience4j</groupId>
            <artifactId>resilience4j-circuitbreaker</artifactId>
            <version>${resilience4j.version}</version>
        </dependency>
        <dependency>
            <groupId>io.github.resilience4j</groupId>
            <artifactId>resilience4j-bulkhead</artifactId>
            <version>${resilience4j.version}</version>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-testing</artifactId>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-test-kafka</artifactId>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.springframework</groupId>
            <artifactId>spring-test</artifactId>
            <scope>test</scope>
        </dependency>
    </dependencies>
</project>
