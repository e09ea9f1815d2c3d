"""The public applications that the product has been tried on, each at the commit that was read.

A figure from one of these is not held out. None is shipped: clone each into one folder, under the
last part of its name.
"""

READ = {
    "fastapi/full-stack-fastapi-template": "68adb40d37425f6f8668ec7e5a054500d045e43e",
    "healthchecks/healthchecks": "29b5ec251059034b79e0120e2ff0c3e35d7bd9f8",
    "louislam/uptime-kuma": "6398a9581d1c3c427a7536559f47ccf45dac08b4",
    "miniflux/v2": "106cdd09e1557222303f3ed1376e1dadf0638621",
    "simonw/datasette": "481df7ff6d78a8ccf919984d27f27201b081bd53",
    "umami-software/umami": "c0ea3aefbee7a3429ee2f824b06dc4a9dbe0b7e1",
}
