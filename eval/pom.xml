<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.antiphon</groupId>
        <artifactId>antiphon</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>antiphon-eval</artifactId>
    <description>Evaluation, calibration and gates: a client of the public API and the scored topic</description>

    <dependencies>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-audio</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-text</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-stage</artifactId>
        </dependency>
        <dependency>
            <groupId>tools.jackson.core</groupId>
            <artifactId>jackson-databind</artifactId>
        </dependency>
        <dependency>
            <groupId>tools.jackson.dataformat</groupId>
            <artifactId>jackson-dataformat-yaml</artifactId>
        </dependency>
        <dependency>
            <groupId>org.apache.commons</groupId>
            <artifactId>commons-csv</artifactId>
            <version>1.14.1</version>
        </dependency>
        <!-- Parquet. Its Snappy, Zstandard and LZ4 are the libraries that Kafka's client brings. -->
        <dependency>
            <groupId>dev.hardwood</groupId>
            <artifactId>hardwood-core</artifactId>
            <version>1.0.1.Final</version>
        </dependency>
        <dependency>
            <groupId>com.samskivert</groupId>
            <artifactId>jmustache</artifactId>
        </dependency>
        <!-- The widths of characters. -->
        <dependency>
            <groupId>org.jline</groupId>
            <artifactId>jline-terminal</artifactId>
            <version>3.29.0</version>
        </dependency>
        <dependency>
            <groupId>dev.antiphon</groupId>
            <artifactId>antiphon-testing</artifactId>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.jsoup</groupId>
            <artifactId>jsoup</artifactId>
            <version>1.21.2</version>
            <scope>test</scope>
        </dependency>
    </dependencies>
</project>
