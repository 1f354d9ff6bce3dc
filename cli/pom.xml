<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.antiphon</groupId>
        <artifactId>antiphon</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>antiphon-cli</artifactId>
    <description>The antiphon command, and tests of the whole</description>

    <dependencies>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-gateway</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-thinker-service</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-talker-service</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-codec2wav-service</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-asr-scorer-service</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-testing</artifactId>
            <scope>test</scope>
        </dependency>
    </dependencies>
</project>
