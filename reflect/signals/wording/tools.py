"""The names by which people speak of commands and files."""

from reflect.shell.programs import names
from reflect.signals.phrases import Phrases

PROGRAMS = names("""
    alembic ansible ansible-playbook apt apt-get awk aws az bazel biome brew bun bunx cargo cdk
    chmod chown cmake composer conda cp curl cypress dbt dd deno docker docker-compose doppler
    dotnet drizzle-kit dropdb eslint fd firebase flake8 flutter flyctl flyway gcloud gh git glab
    gofmt gofumpt golangci-lint goimports gradle gradlew grep gsutil helm heroku isort jest jj jq
    killall kubectl kustomize lerna ln ls mocha mongosh mv mvn mvnw mypy mysql nano netlify nix nox
    npm npx nvm nx oxlint pdm pg_dump pip pip3 pipenv pipx pkill playwright pnpm podman poetry
    pre-commit prettier prisma psql pulumi pylint pyright pytest python3 rails rake redis-cli rg rm
    rspec rsync rubocop ruff rustfmt rustup scp sed sqlite3 ssh sudo supabase systemctl terraform
    terragrunt tofu tox ts-node tsc tsx unittest uv uvx vercel vim vite vitest webpack wget wrangler
    xargs xcodebuild yarn yq esbuild htop pnpx
""")
# These are also English, so they need quotes or an argument.
ENGLISH_PROGRAMS = names("""
    bat black bundle cat cd du expo find fly gem just kill make mise ps task top touch trash tree
    turbo
""")
COMMANDS = PROGRAMS | ENGLISH_PROGRAMS
PROPER_NAMES = {"maven": "mvn", "ripgrep": "rg", "node.js": "node", "nodejs": "node"}
LANGUAGES = names("bash java node php python python3 ruby sh swift")
# And these are also languages or names in code, so even quotes are not enough.
DOUBTFUL_PROGRAMS = (
    ENGLISH_PROGRAMS | LANGUAGES - PROGRAMS | names("echo eval go head mix next sleep tail")
)
SUBCOMMANDS = names("""
    add amend apply audit branch build cache check checkout cherry-pick ci clean clippy clone commit
    compose config container create db delete deploy destroy dev diff down drop edit exec fetch fix
    fmt format freeze generate get i image import init install lint lock log login merge migrate mod
    new pip pr prune publish pull push rebase release remove reset restart restore revert rm
    rollback rollout run s3 scale seed serve start stash state status stop submodule switch sync
    system tag test tidy typecheck uninstall up update upgrade verify vet volume worktree
""")
GIT_VERBS = names("""
    add checkout cherry-pick clean commit fetch merge pull push rebase reset restore revert stash
    switch tag
""")
BRANCHES = names("main master develop trunk production staging release dev")
# Words that end a command written without quotes.
PROSE = names("""
    a after again against all always an and any anymore anything anywhere are as at because before
    but by can cause command commands did do does during either else even ever every everything
    except first flag for from has have here i if in inside instead into is it its just like must
    myself never no nor not now of on once only option or out outside over please pls rather should
    since so than that the then there this though through to today too under unless until use using
    stuff things via was we when whenever where which while will with within without yet you
    your yourself
""")

EXTENSIONS = names("""
    bash bat bib c cc cfg cjs conf cpp cs csproj css csv dart db ex exs go gql gradle graphql h hcl
    hpp html ini ipynb java js json jsonc jsonl jsx kt lock lockb lua md mdx mjs mod mts nix npy
    parquet pbxproj pem php plist po prisma properties proto ps1 py pyi rb rs rst scala scss sh sln
    snap sql sqlite sum svelte svg swift tex tf tfstate tfvars toml ts tsv tsx txt vue xcconfig xml
    yaml yml zsh
""")
SCRIPTS = (".js", ".mjs", ".ps1", ".py", ".rb", ".sh", ".ts")
FILES = names("Makefile Dockerfile Gemfile Jenkinsfile CODEOWNERS LICENSE node_modules")
FOLDERS = names("""
    api app apps bin build cmd config db dist docs gen generated infra internal lib migrations
    packages pkg public scripts src test tests third_party vendor
""")
NICKNAMES = {"changelog": "CHANGELOG*", "dist": "dist/", "vendor": "vendor/"}
LOCK_FILES = ("*.lock", "package-lock.json", "pnpm-lock.yaml", "bun.lockb")

# Whoever is to use the first is not to install with the others.
RIVALS = {
    "pnpm": ("npm install", "npm ci", "yarn add", "yarn install"),
    "yarn": ("npm install", "npm ci", "pnpm add", "pnpm install"),
    "bun": ("npm install", "npm ci", "yarn add", "yarn install", "pnpm add", "pnpm install"),
    "npm": ("yarn add", "yarn install", "pnpm add", "pnpm install"),
    "uv": ("pip install", "poetry add"),
    "poetry": ("pip install", "uv add"),
}
MANY_JOBS = LANGUAGES | names("awk cat curl docker git grep sed")
ONE_JOB = names("dropdb killall npx pkill sudo")
NARROWED_BY = {"install": names("npm pip pip3 brew apt gem conda"), "-i": names("sed perl")}
# Options that name their command.
OWNERS = {
    "--no-verify": ("git commit", "git push"),
    "--amend": ("git commit",),
    "--force-with-lease": ("git push",),
}
_NODE = ("npm", "pnpm", "yarn", "bun")

_PR = "pr|prs|pull request|requests?"
_PACKAGES = "dependencies|packages|deps"
_PUSH = "push|pushes|pushing"
_COMMIT = "commit|commits|committing|commiting"
_WORK = "my|your|the? changes|code|work|anything|stuff?"
# Work that comes down to these commands, when it is banned. A rule that only speaks of it, such as
# "create a branch first", is needed before any of them runs.
PURSUITS = {
    ("git push --force", "git filter-branch", "git filter-repo"): Phrases({
        "rewrite published history": "rewrite|rewriting published|shared|pushed|remote history"
    }),
    ("git push --force", "git commit --amend", "git rebase", "git filter-branch"): Phrases({
        "rewrite git history": "rewrite|rewriting git|commit? history"
    }),
    (
        "git reset --hard", "git clean -f", "git push --force", "git checkout .", "git restore .",
        "git branch -D", "git stash drop", "git stash clear",
    ): Phrases({"destructive git commands": "destructive git commands|command|operations"}),
    tuple(f"git {verb}" for verb in sorted(GIT_VERBS - {"fetch"})): Phrases({
        "git write commands": "git write commands|operations|actions"
    }),
    ("git switch", "git checkout -b", "git checkout main", "git checkout master"): Phrases({
        "switch branches": "switch|switching|change|changing branches"
    }),
    ("git switch -c", "git checkout -b"): Phrases({
        "create new branches": "create|creating a? new|git? branch|branches"
    }),
    tuple(f"git {verb} -d {to}" for verb in ("branch", "push") for to in ("main", "master")): (
        Phrases({"delete main": "delete|deleting the? main|master or? main|master? branch? $"})
    ),
    ("npm install -g", "pnpm add -g", "yarn global add"): Phrases({
        "install packages globally": (
            "install|installing anything|packages|things|stuff? globally !with|using|via"
        ),
        "global installs": "global installs|installations",
    }),
    (
        "npm install <package>", "pnpm add", "yarn add", "bun add", "uv add", "poetry add",
        "cargo add",
    ): Phrases({
        "install new packages": f"add|install|installing any? new|additional|extra {_PACKAGES}",
        "add dependencies": "add|adding any? dependencies|deps",
        "add or upgrade dependencies": "add ,? *? ,? or * dependencies|deps",
    }),
    ("source */activate",): Phrases({
        "activate the venv": "activate|activating the|a? venv|venvs|virtualenv|virtualenvs",
        "activate a virtual environment": "activate the|a? virtual environment|environments",
    }),
    (*(f"{tool} run dev" for tool in _NODE), "next dev"): Phrases({
        "dev server": "local? dev|development server|servers"
    }),
    tuple(f"{tool} run build" for tool in _NODE): Phrases({
        "run build commands": "run|running any? build commands"
    }),
}  # fmt: skip
# Commands in plain English, the more particular first.
ACTIONS = PURSUITS | {
    ("git push --force",): Phrases({
        "force-push": "force-push|force-pushes|force-pushing|forcepush|force-pushed",
        "force push": f"force {_PUSH}|pushed",
        "push force": "push force",
    }),
    ("git reset --hard",): Phrases({
        "hard reset": "hard reset|resets|resetting", "hard-reset": "hard-reset|hard-resets"
    }),
    ("git commit --no-verify", "git push --no-verify"): Phrases({
        "skip the pre-commit hooks": (
            "skip|bypass|skipping|bypassing the|our? git|commit|pre-commit|precommit|pre-push? "
            "hook|hooks"
        ),
    }),
    ("gh pr merge --squash", "git merge --squash"): Phrases({
        "squash merge PRs": "squash merge|merges|merging prs?", "squash-merge": "squash-merge prs?"
    }),
    ("git tag",): Phrases({"create git tags": "create|creating git tag|tags"}),
    ("git commit --amend",): Phrases({"amend commits": "amend|amending a? commit|commits?"}),
    ("git rebase -i",): Phrases({"interactive rebase": "interactive rebase|rebases|rebasing"}),
    ("git rebase", "git pull --rebase"): Phrases({"rebase": "rebase|rebasing|rebases"}),
    ("git branch -d", "git push --delete"): Phrases({
        "delete branches": "delete|deleting any|git? branches $"
    }),
    ("git stash",): Phrases({"stash my changes": f"stash|stashing {_WORK}"}),
    ("git cherry-pick",): Phrases({"cherry-pick": "cherry-pick|cherry-picking commits?"}),
    ("gh pr merge",): Phrases({"merge a PR": f"merge|merging a|the|any|your|my? own? {_PR}"}),
    ("gh pr create",): Phrases({
        "open a PR": f"open|opening|create|creating|raise|raising|submit|submitting a|the? {_PR}",
        "PR titles": "pr title|titles|description|descriptions|body",
    }),
    ("git commit",): Phrases({
        "create git commits": "create|creating|make|making a|any? git? commit|commits",
        "commit": f"{_COMMIT}|auto-commit {_WORK}",
    }),
    ("git push",): Phrases({"push": f"{_PUSH} !back|notification|notifications {_WORK}"}),
}  # fmt: skip
