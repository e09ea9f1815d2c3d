"""The public applications that the product has been tried on, each at the commit that was read.

A figure from one of these is not held out. None is shipped.
"""

READ = {
    "bookwyrm-social/bookwyrm": "db40a61c9eaa6872607ca499b91893914dc1c8cf",
    "dani-garcia/vaultwarden": "46d71107f5094460dd5ecbe1dbac6e6c71e5189a",
    "diced/zipline": "effe1f9ec1d017b98b1bf7b4a392a84e2461f3dd",
    "fastapi/full-stack-fastapi-template": "68adb40d37425f6f8668ec7e5a054500d045e43e",
    "healthchecks/healthchecks": "29b5ec251059034b79e0120e2ff0c3e35d7bd9f8",
    "jasontaylordev/CleanArchitecture": "10f1a45df0d86bb87b083f3a0e249d755093fbbd",
    "linkwarden/linkwarden": "7550ebb8907e0cd22e8b3e0785bf3da03ab96e3a",
    "louislam/uptime-kuma": "6398a9581d1c3c427a7536559f47ccf45dac08b4",
    "memcached/memcached": "2d51e364799bc9698bd4b11728ea978cea12da6e",
    "miniflux/v2": "106cdd09e1557222303f3ed1376e1dadf0638621",
    "muety/wakapi": "2ed2e3faa16185b60aa13e149dd0b956e758aa50",
    "simonw/datasette": "481df7ff6d78a8ccf919984d27f27201b081bd53",
    "sissbruecker/linkding": "65813a75404b1319aca8b09700fadc0b15adabaf",
    "spring-projects/spring-petclinic": "edf4db28affcc4741c79850a3d95bc3f177b5ff9",
    "umami-software/umami": "c0ea3aefbee7a3429ee2f824b06dc4a9dbe0b7e1",
}
