"""The JDK, Spring, servlets, JDBC and JPA."""
