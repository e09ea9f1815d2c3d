"""How tests run code that they do not import."""

from aigi_analyzers.regexes import regex

BROWSERS = regex(r"(?i)playwright|cypress|selen(?:ium|ide)|puppeteer|webdriver|nightwatch|testcafe")
"""In an import. A page may call on code in any language."""
SCENARIOS = regex(r"\.(?:feature|robot|hurl)$|\.cy\.[jt]sx?$|(?:^|/)src/test/(?:kotlin|groovy)/")
"""Tests that are in a language of their own, or are given their browser."""
HOSTS = regex(
    r"django\.test|rest_framework\.test|org\.springframework\.(?:boot\.)?test|io\.micronaut\.test"
    r"|io\.quarkus\.test|(?:Microsoft\.AspNetCore\.(?:Mvc|TestHost)|Aspire\.Hosting)\b|os/exec"
    r"|assert_cmd|@nuxt/test-utils|cloudflare:test|subprocess|(?:node:)?child_process|execa"
)
"""Libraries that find and start the whole application by themselves."""
LOADERS = frozenset(
    """import_module __import__ iter_modules walk_packages entry_points iter_entry_points
    spec_from_file_location run_module run_path forName ServiceLoader GetTypes
    CreateClient""".split()
)
"""Functions that load code which their caller does not name."""
