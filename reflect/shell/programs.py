"""How common programs spell their options and subcommands. Any other is read by convention."""

from functools import cache
from typing import NamedTuple


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SHELLS = names("sh bash zsh dash ksh")
SAME_PROGRAMS = {"gsed": "sed", "gawk": "awk", "gmake": "make", ".": "source"}
# Their long options have one dash, so `-delete` is no bundle.
ONE_DASH = names("find go java terraform terragrunt tofu packer xcodebuild sqlite3 openssl ffmpeg")
# They have no subcommands, so a pattern's operands may stand anywhere.
UTILITIES = names("""
    cat chmod chown cp curl dd df du find gradle gradlew grep head kill killall less ln ls make
    mkdir mv mvn mvnw mysql pkill psql python rails rake rg rm rmdir rsync scp sed sort source ssh
    tail tar tee touch wget
""")
# Operands follow these subcommands, in any order. After any other comes a further subcommand.
TAKE_OPERANDS = names("""
    add apply branch checkout commit delete fetch get install merge pull push rebase remove reset
    restore rm switch test uninstall update upgrade
""")
# `npm run build` is `npm build` to the person who names it, but for these words.
RUN_SCRIPTS = {"npm": (), "pnpm": (), "yarn": (), "bun": ("build", "test")}
SAME_SUBCOMMANDS = {
    "npm": {"i": "install", "add": "install", "t": "test", "rm": "uninstall", "un": "uninstall",
            "remove": "uninstall", "up": "update", "upgrade": "update", "run-script": "run"},
    "pnpm": {"i": "install", "t": "test", "rm": "remove", "up": "update", "upgrade": "update"},
    "bun": {"i": "install", "a": "add", "rm": "remove"},
    "cargo": {"b": "build", "c": "check", "r": "run", "t": "test"},
    "helm": {"delete": "uninstall", "del": "uninstall", "un": "uninstall"},
    "kubectl": {"ns": "namespace", "namespaces": "namespace", "po": "pod", "pods": "pod",
                "deploy": "deployment", "deployments": "deployment", "secrets": "secret"},
}  # fmt: skip

# An option's names, the shortest first. A closing "=" shows that it takes a value.
_COMMON = "-f,--force -y,--yes --all --quiet --verbose --silent --debug --json --offline --global"
_OPTIONS = {
    "aws": "--profile= --region= --output= --endpoint-url= --query= --dry-run,--dryrun",
    "bun": "-g,--global --cwd= --filter= -d,-D,--dev",
    "cargo": "-p,--package= --manifest-path= -r,--release",
    "chmod": "-R,--recursive",
    "chown": "-R,--recursive",
    "cp": "-r,-R,--recursive -t,--target-directory=",
    "curl": "-k,--insecure -X,--request= -H,--header= -d,--data= -o,--output=",
    "docker": "-H,--host= --context= -a,--all -v,--volumes",
    "docker compose": "-f,--file= -p,--project-name= --profile= --env-file= -d,--detach",
    "gh": "-R,--repo= -b,--body= -t,--title= -q,--jq= -X,--method= -d,--delete-branch,--draft "
          "-s,--squash",
    "git": "-C= -c= --git-dir= --work-tree= -P -p --bare",
    "git add": "-A,--all -u,--update -p,--patch --dry-run,-n",
    "git branch": "-d,--delete",
    "git checkout": "-b= -B=",
    "git clean": "--dry-run,-n -e,--exclude=",
    "git commit": "-m,--message= -F,--file= -n,--no-verify -a,--all -s,--signoff --author=",
    "git merge": "-m= -X= -s=",
    "git pull": "-r,--rebase",
    "git push": "-u,--set-upstream -d,--delete --dry-run,-n -o,--push-option=",
    "git rebase": "-i,--interactive -x,--exec= --onto=",
    "git stash": "-m,--message= -u,--include-untracked",
    "git tag": "-m,--message= -d,--delete --list,-l",
    "grep": "-r,-R,--recursive -e,--regexp= -f,--file=",
    "head": "-n,--lines= -c,--bytes=",
    "helm": "-n,--namespace= --kube-context= -f,--values= --set=",
    "jest": "-u,--updateSnapshot",
    "kubectl": "-n,--namespace= --context= --kubeconfig= -f,--filename= -l,--selector= "
               "-o,--output= -A,--all-namespaces --force",
    "make": "-C,--directory= -f,--file= --dry-run,-n,--just-print",
    "mv": "-t,--target-directory=",
    "npm": "-g,--global --prefix= -w,--workspace= -D,--save-dev -s --version,-v",
    "perl": "-e,-E= -M= -I=",
    "pip": "-r,--requirement= -e,--editable= -U,--upgrade -q",
    "pnpm": "-g,--global -F,--filter= -C,--dir= -r,--recursive -w -D,--save-dev -s --version,-v",
    "pytest": "-k= -m= -p= -n,--numprocesses= -x,--exitfirst",
    "rm": "-r,-R,--recursive",
    "ruby": "-e= -r= -I=",
    "sed": "-i,--in-place -e,--expression= -f,--file=",
    "tail": "-n,--lines= -c,--bytes=",
    "touch": "-r,--reference= -t= -d,--date=",
    "truncate": "-s,--size= -r,--reference=",
    "uv": "--directory= --project= -q",
    "yarn": "--cwd= -D,--dev -s --version,-v",
}  # fmt: skip


class Options(NamedTuple):
    short: dict[str, str]  # by every name that is known
    valued: set[str]

    def is_switch(self, name: str) -> bool:
        return name not in self.valued and (name in self.short or name.startswith("--no-"))


@cache
def options_of(program: str, subcommand: str = "") -> Options:
    known = Options({}, set())
    # git's own options come before its subcommand, where the same letters mean other things.
    own = "" if program == "git" and subcommand else _OPTIONS.get(program, "")
    for option in f"{_COMMON} {own} {_OPTIONS.get(f'{program} {subcommand}', '')}".split():
        first, *others = option.removesuffix("=").split(",")
        known.short.update(dict.fromkeys((first, *others), first))
        if option.endswith("="):
            known.valued.add(first)
    return known
