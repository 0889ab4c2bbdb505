<?xml version="1.0" encoding="UTF-8"?>
<!-- The highest protection, so that a client which offers only Hadoop's default is turned away. -->
<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <property><name>hadoop.rpc.protection</name><value>privacy</value></property>
  <property><name>dfs.data.transfer.protection</name><value>privacy</value></property>
</configuration>
