"""Choices of which a project normally makes one, so that taking a second gives up the first."""

# The rivals, then the words for what they are chosen for, which narrow nothing.
RIVALS = (
    ("npm yarn pnpm bun", "package manager management install add dependency node js javascript"),
    ("pip poetry uv pipenv conda pdm", "package manager management install dependency python"),
    ("maven gradle", "build java tool"),
    ("webpack vite rollup parcel esbuild", "bundle bundler build tool"),
    ("jest vitest mocha jasmine", "test unit runner framework write run"),
    ("pytest unittest", "test unit runner framework write run python"),
    ("cypress playwright selenium puppeteer", "test e2e end browser framework write run"),
    ("prettier biome dprint", "format formatter"),
    ("black ruff yapf autopep8", "format formatter python"),
    ("mypy pyright", "type check checker python"),
    ("postgres mysql mariadb sqlite mongodb dynamodb", "database db primary main"),
    ("kafka rabbitmq sqs nats", "message queue broker"),
    ("react vue svelte angular", "frontend ui framework"),
    ("django flask fastapi", "web backend framework"),
    ("docker podman", "container"),
    ("terraform pulumi cloudformation", "infrastructure"),
    ("rest graphql grpc", "api"),
    ("jwt session", "auth authentication authenticate login user token cookie server side based"),
    ("tab space", "indent indentation"),
    ("camelcase snake_case kebabcase pascalcase", "name naming"),
    ("rebase squash", "merge branch"),
)
SPELLINGS = {"postgresql": "postgres", "mongo": "mongodb", "jwts": "jwt"}
# Too common to be rivals wherever they stand. Only in the same place of a like rule does one of
# these give up another.
EXCLUSIVE = (
    "single double",
    "short brief concise terse long detailed verbose",
    "enabled disabled",
    "true false",
    "required mandatory optional",
    "public private",
    "absolute relative",
    "named default",
    "light dark",
    "lowercase uppercase",
    "british american",
    "english german french spanish portuguese italian dutch russian chinese japanese korean",
    "main master trunk develop",
)
