"""Prints the Java classes from each library's api.json and from what JCuda published."""
