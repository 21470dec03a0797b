import pytest

from reflect.notes.comparison import compare

SAME = [
    ("Always use pnpm.", "Use pnpm, always!"),
    ("Always use pnpm in this repo", "No, use pnpm instead of npm."),
    ("Use Decimal for money, never float.", "No, don't use floats for money. Always use Decimal."),
    ("Never push to main.", "Please don’t push to main"),
    ("Always run the linter before committing", "Don't forget to run the linter before you commit"),
    ("上线前先刷新索引", "上线前先刷新索引"),
]
REPLACED = [
    ("Cache rates", "Never cache rates"),
    ("Never cache exchange rates", "Always cache exchange rates."),
    ("Rates are cached", "Rates are not cached"),
    ("Always use npm", "Always use yarn"),
    ("Always use npm to install packages.", "From now on, use pnpm as the package manager."),
    ("Always use yarn, never npm.", "Always use pnpm, never yarn."),
    ("Use JWT", "Use server-side sessions"),
    ("Use JWT for auth.", "We use server-side sessions for authentication because JWTs leak."),
    ("Use Stripe for payments", "We switched from Stripe to Adyen for payments"),
    ("Use Stripe for payments", "Use Adyen for payments instead"),
    ("Use moment", "Use dayjs instead of moment for dates"),
    ("Prefer composition over inheritance", "Prefer inheritance over composition"),
    ("The request timeout is 30 seconds", "The request timeout is 60 seconds"),
    ("Keep the retry limit at 3", "keep the retry limit at 5"),
    ("The dev database is on port 6543", "The dev database is on port 7654."),
    ("The build server is atlas", "the build server is now borealis"),
    ("The docs live in wiki/", "FYI, the docs now live in handbook/"),
    ("Staging is at stg.example.com", "Staging has moved to preview.example.com"),
    ("Indent with tabs", "Indent with spaces"),
    ("Orders are stored in MySQL", "Orders are stored in PostgreSQL"),
    ("The API listens on port 8080", "The API listens on port 9090"),
    ("Use Node 18", "Use Node 22"),
    ("We're on Postgres 14", "We're on Postgres 16 now"),
    ("Indent with 2 spaces", "Indent with 4 spaces"),
    ("Retry three times", "Retry five times"),
    ("The cache TTL is 5 minutes", "The cache TTL is 1 hour"),
    ("MAX_WORKERS=4", "MAX_WORKERS=8"),
    ("Keep the retry limit at 3", "The retry limit is now 5"),
    ("Keep the retry limit at 3", "Raise the retry limit from 3 to 5"),
    ("Always use port 5433 for the test database", "Always use port 5434 for the test database"),
    ("The build server is atlas", "We renamed the build server to borealis"),
    ("The build server is atlas", "The build server is borealis, not atlas"),
    ("The release manager is Priya", "The release manager is Tomas"),
    ("Sam is the tech lead", "Noor is the tech lead"),
    ("Alice owns the billing service", "Bob owns the billing service now"),
    ("The default branch is master", "The default branch is main"),
    ("The staging URL is https://stg.example.com", "The staging URL is https://pre.example.com"),
    ("Put fixtures in tests/data", "Put fixtures in data/tests"),
    ("Run tests with `make test`", "Run tests with `just test` from now on"),
    ("We deploy on Tuesdays", "We deploy on Thursdays now"),
    ("Always use single quotes", "Always use double quotes"),
]
UNSURE = [
    ("Use Stripe for payments", "Use Adyen for payments"),
    ("Always use npm", "Never use npm in the release job"),
    ("Use SQLite for fixtures", "Use Postgres"),
    ("Always run tests", "Never run slow tests"),
    ("Retry on status 502", "Retry on status 503"),
    ("Never bind to port 80", "Never bind to port 443"),
    ("The build server is atlas", "The build server is borealis"),
    ("The build server is in Dublin", "The build server is now borealis"),
    ("Use npm. Never push to main.", "Use yarn"),
    ("We support Python 3.11", "We support Python 3.12"),
    ("Retry 3 times and wait 5 seconds", "Retry 5 times and wait 3 seconds"),
    ("Sync from staging to production", "Sync from production to staging"),
    ("The build server is atlas. Ask Sam for access.", "The build server is now borealis."),
    ("The build is Bazel", "The build is now hermetic"),
    ("Use Stripe for migrations", "Use Adyen for migrations"),
]
COMPATIBLE = [
    ("Redis holds sessions", "Redis also backs the queue"),
    ("Use Redis for sessions", "Use Redis for the queue"),
    ("Use Redis for sessions", "Use JWT"),
    ("Always use pnpm", "Always use Decimal"),
    ("Use pnpm for the storefront", "Use npm for the docs site"),
    ("Never use npm", "Never use yarn"),
    ("Never use npm", "Use pnpm, not npm"),
    ("Always run tests before committing", "Always run the linter before committing"),
    ("Always migrate before deploying", "Always migrate after deploying"),
    ("Use ruff for linting", "Also use mypy for linting"),
    ("Never commit without running tests", "Always run tests before you commit"),
    ("Always use pnpm", "Always use pnpm. Never push tags."),
    ("Always use mocks in unit tests", "Never use mocks in integration suites"),
    ("Convert CSV to JSON", "Convert JSON to CSV"),
    ("The build server is slow", "The build server is now borealis"),
    ("The build server is atlas", "The mail server is now borealis"),
    ("The API is versioned", "The API is now public"),
    ("The build server is atlas", "The build server is now offline"),
    ("The default branch is main", "The default branch is wrong"),
    ("Error 401 is retried", "Error 503 is retried"),
    ("Use RFC 3339", "Use RFC 7807"),
    ("Use JSON for the v1 API", "Use JSON for the v2 API"),
    ("Use the 2023 table for 2023 orders", "Use the 2024 table for 2024 orders"),
    ("Keep the retry limit at 3 for payments", "Keep the retry limit at 5 for emails"),
    ("Alice owns the billing service", "Alice owns the search service"),
    ("Sam is a maintainer", "Noor is a maintainer"),
    ("Run ruff before committing", "Now run mypy before committing"),
    ("We support Python 3.11", "We also support Python 3.12"),
    ("?!", "..."),
]


@pytest.mark.parametrize(("older", "newer"), SAME)
def test_a_rule_in_other_words_is_the_same(older, newer):
    assert compare(older, newer) == "same"


@pytest.mark.parametrize(("older", "newer"), REPLACED)
def test_a_negation_or_a_changed_decision_replaces(older, newer):
    assert compare(older, newer) in ("negated", "changed")


@pytest.mark.parametrize(("older", "newer"), UNSURE)
def test_what_may_be_an_exception_is_unsure(older, newer):
    assert compare(older, newer) == "unsure"


@pytest.mark.parametrize(("older", "newer"), COMPATIBLE)
def test_rules_that_can_both_hold_are_left_alone(older, newer):
    assert compare(older, newer) == "unrelated"
