"""Results kept between runs. Whatever is here can be deleted, and changes no output."""
