"""What test frameworks do, and how a call to any library is routed."""
