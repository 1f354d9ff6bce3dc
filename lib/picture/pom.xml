<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.antiphon</groupId>
        <artifactId>antiphon</artifactId>
        <version>0.1.0-SNAPSHOT</version>
        <relativePath>../../pom.xml</relativePath>
    </parent>

    <artifactId>antiphon-picture</artifactId>
    <description>Picture files, and frames from video</description>

    <properties>
        <twelvemonkeys.version>3.15.0</twelvemonkeys.version>
    </properties>

    <dependencies>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-audio</artifactId>
        </dependency>
        <dependency>
            <groupId>com.twelvemonkeys.imageio</groupId>
            <artifactId>imageio-jpeg</artifactId>
            <version>${twelvemonkeys.version}</version>
        </dependency>
        <dependency>
            <groupId>com.twelvemonkeys.imageio</groupId>
            <artifactId>imageio-webp</artifactId>
            <version>${twelvemonkeys.version}</version>
        </dependency>
        <dependency>
            <groupId>com.drewnoakes</groupId>
            <artifactId>metadata-extractor</artifactId>
            <version>2.22.0</version>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-testing</artifactId>
            <scope>test</scope>
        </dependency>
    </dependencies>
</project>
