"""Node's own modules, and the packages that are most often met."""

from aigi_analyzers.knowledge.javascript.naming import NAMING
from aigi_analyzers.knowledge.tables.packages import Ecosystem, rows
from aigi_analyzers.regexes import regex

_RARER_STANDARD = """
    constants diagnostics_channel domain inspector punycode quic repl sea sqlite sys test
    trace_events wasi"""

_AMBIENT = """
    atom aws-sdk bun client-only electron k6 meteor pnpapi server-only system vscode webpage"""

_BRINGS = """
    lighthouse: chrome-launcher puppeteer-core; @angular-builders/custom-webpack: webpack;
    @angular/*: rxjs tslib; @apollo/client @apollo/server apollo-server*: graphql graphql-tag;
    @aws-sdk/*: @aws-sdk/* @smithy/*; @babel/*: @babel/*; @chakra-ui/react: @chakra-ui/* @emotion/*;
    @codemirror/* codemirror @uiw/react-codemirror: @codemirror/* @lezer/*;
    @mui/*: @emotion/* @mui/base @mui/system @mui/types @mui/utils clsx prop-types;
    @nestjs/*: reflect-metadata rxjs; @nestjs/platform-express: express multer;
    @playwright/test playwright: playwright playwright-core; @prisma/client prisma: @prisma/*;
    @reduxjs/toolkit: immer redux redux-thunk reselect; @sentry/*: @sentry/* @opentelemetry/*;
    @storybook/* storybook: @storybook/*; @supabase/*: @supabase/*;
    @tiptap/*: @tiptap/* prosemirror-*;
    @sveltejs/kit: cookie svelte vite; @tanstack/react-query: @tanstack/query-core;
    @tanstack/react-table: @tanstack/table-core; @testing-library/*: @testing-library/dom;
    @vue/cli-service react-scripts @craco/craco: @babel/* dotenv eslint jest postcss webpack
        workbox-*;
    antd: @ant-design/* dayjs rc-*; astro: vite zod; axios: form-data; d3: d3-*;
    discord.js: @discordjs/* discord-api-types; eslint: @eslint/* globals; ethers: @ethersproject/*;
    expo: @expo/* expo-*; expo-router: @react-navigation/*; firebase: @firebase/*;
    express: body-parser cookie debug http-errors qs serve-static; fastify: ajv pino;
    firebase-admin: @google-cloud/*; firebase-functions: cors express;
    googleapis: google-auth-library;
    gatsby: @reach/router; jest: @jest/* expect jest-*; langchain @langchain/*: @langchain/core zod;
    @modelcontextprotocol/sdk: express zod; mongodb: bson; mongoose: bson mongodb;
    next: @next/env postcss react react-dom styled-jsx; next-auth: @auth/core jose;
    nuxt: @nuxt/* @vue/* defu h3 nitropack ofetch ufo vite vue vue-router;
    puppeteer: puppeteer-core;
    radix-ui: @radix-ui/*; react-dom: react scheduler; react-native: @react-native/* metro*;
    react-router-dom: @remix-run/router history react-router; reactflow: @reactflow/*;
    socket.io: cors engine.io ws; tailwindcss: postcss; vite: esbuild postcss rollup;
    typescript-eslint: @typescript-eslint/*; vitepress: vite vue; vitest: @vitest/* chai vite;
    vue: @vue/*; winston: logform winston-transport;
    @types/express: @types/express-serve-static-core @types/qs @types/serve-static;
    @types/* bcrypt bcryptjs clsx cors date-fns dayjs dotenv helmet jsonwebtoken lodash lucide-react
    morgan nodemon pg prettier react typescript uuid ws zod zustand:"""

_OFTEN_BROUGHT = """
    ajv chalk classnames clsx commander debug form-data fs-extra glob js-yaml lodash mime minimist
    ms node-fetch prop-types qs rxjs semver tslib uuid ws yargs"""

ECOSYSTEM = Ecosystem(
    standard=NAMING.library_roots | frozenset(_RARER_STANDARD.split()),
    ambient=frozenset(_AMBIENT.split()),
    brings=rows(_BRINGS),
    often_brought=frozenset(_OFTEN_BROUGHT.split()),
)

ALIASES: dict[str, dict[str, tuple[str, ...]]] = {
    "svelte.config": {"$lib": ("src/lib",)},
    "nuxt.config": {"~~": ("",), "@@": ("",), "~": ("app", "", "src"), "@": ("app", "", "src")},
    "docusaurus.config": {"@site": ("",)},
}
"""By the file that marks a framework: each alias, and the folders beside it that it may mean."""

VIRTUAL = rows(
    """@docusaurus/core: @docusaurus @generated @site @theme @theme-init @theme-original;
    @quasar/app-vite @quasar/app-webpack: app assets boot components layouts pages src stores;
    ember-source: @ember @glimmer ember rsvp; gatsby: @reach; vitepress: @theme; wasp: wasp;
    umi @umijs/max: @@ umi; serverless aws-cdk-lib @types/aws-lambda: @aws-sdk"""
)
"""The packages and scopes that a framework makes up, or that its host supplies."""
SUPPLY_COMMONJS = regex(
    r"(?<![a-z])(?:vite|webpack|rollup|rolldown|esbuild|parcel|tsup|tsdown|unbuild|pkgroll|ncc|babel"
    r"|swc|rspack|rsbuild|browserify|next|nuxt|nitro|nitropack|astro|sveltejs|remix|angular|gatsby"
    r"|docusaurus|vitepress|react-scripts|expo|react-native|jiti|bun|deno|wrangler|serverless"
    r"|netlify|electron|wxt|plasmo|strapi|k6|cypress|zx)(?![a-z])"
)
"""Tools that bundle or load code their own way, by a package's name or a word of a script."""
LOADED_BY_NODE = regex(r"(?:^|/)(?:postcss|eslint|next)\.config\.m?js$")
"""Settings that their tools import as they are."""
