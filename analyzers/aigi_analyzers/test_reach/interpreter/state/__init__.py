"""What is known while a test is followed: values, scopes, files and the run itself."""
