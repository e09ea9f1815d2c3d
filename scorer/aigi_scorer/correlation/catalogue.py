"""Which web technologies exclude each other, for documents that do not say."""

from aigi_scorer._tables import folded

# Each subject's families. Names in one family go together, as Next.js does with React.
# Databases, CDNs and analytics are left out: sites use several of each.
_SUBJECTS = {
    "site framework": (
        "React, React.js, Next.js, Gatsby, Remix",
        "Vue, Vue.js, Nuxt, Nuxt.js",
        "Angular",
        "AngularJS",
        "Svelte, SvelteKit",
        "Ember, Ember.js",
        "WordPress, WooCommerce",
        "Drupal",
        "Joomla",
        "Ghost",
        "Magento",
        "Shopify",
        "Squarespace",
        "Webflow",
        "Wix",
    ),
    "web server": (
        "nginx, OpenResty",
        "Apache, Apache HTTP Server, Apache httpd",
        "IIS, Microsoft IIS",
        "Caddy",
        "LiteSpeed",
    ),
    "backend language": (
        "PHP, Laravel, Symfony, CodeIgniter",
        "Python, Django, Flask, FastAPI",
        "Ruby, Rails, Ruby on Rails, Sinatra",
        "Java, Kotlin, Spring, Spring Boot",
        "Node, Node.js, Express, Express.js, NestJS",
        "ASP.NET, ASP.NET Core, .NET",
        "Go, Golang",
        "Elixir, Phoenix",
    ),
}
_CATEGORIES = {
    "webserver": "web server",
    "cms": "site framework",
    "contentmanagementsystem": "site framework",
}
_PLACES = {
    folded(name): (subject, family.partition(",")[0])
    for subject, families in _SUBJECTS.items()
    for family in families
    for name in family.split(",")
}


def subject_and_family(name: str, category: str | None) -> tuple[str | None, str | None]:
    return _PLACES.get(folded(name)) or (_CATEGORIES.get(folded(category)), None)
