"""The words with which a developer's orders begin, as one slot of a phrase."""

_PLAIN = """
accept access activate add address adhere alias allow amend annotate answer append apply approve
archive ask assert assign assume attach audit avoid await back backup base be begin benchmark
bind block branch break bring build bump bundle bypass cache call capture cast catch chain
change check checkout choose cite clean clear clone close code collect comment commit compare
compile compress compute configure confirm connect consider consult convert copy count cover
create cut debounce debug declare decode dedupe default define delete depend deploy derive
describe destroy disable discard discuss display do document double downgrade download drop dump
echo edit email embed emit enable encode encrypt end enforce ensure escape exclude execute exit
expand expect explain export expose extend extract fake fall favor favour fetch file fill filter
finish fix flag flush fold follow force forget fork format freeze give go grant grep group guard
guess gzip handle hard hardcode hash have hide hit hold ignore implement import include
increment indent inherit inject inline insert inspect install introduce invent invoke issue join
justify keep kill label launch lead leak leave let limit link lint list load lock log look loop
lower lowercase maintain make map mark mask match measure mention merge mix mock mount move mute
name nest note nuke omit open order output override overwrite pad parse pass paste patch pause
pick pin ping pipe place plan point poll post prefer prefix prepend present preserve print
proceed process profile prompt propose protect provide prune publish pull purge push put query
queue quote raise reach read rebase rebuild record redact redirect refactor refer reference
reformat refresh register reinstall reject release reload rely remember remind remove rename
render reorder repeat replace reply report reproduce request require rerun reset resolve respect
respond restart restore retry return reuse reveal revert review rewrite roll round route run
salt save say scan scope seal search seed select send serve set share ship shorten show sign
silence skip sleep sort source speak spell spin split squash ssh stage start stash state stay
stick stop store stream strip structure stub submit suffix suggest supply support suppress
swallow switch sync tag take talk target tell test think throttle throw tidy touch track treat
trigger trim trust try turn type uninstall unwrap upgrade upload uppercase use vendor wait warn
watch wipe work wrap write zip
"""
# Verbs by their shape, and the adverb in "never silently drop".
_SHAPED = "*ize *ise *ify *ate *-check *-push *-pick *-code *-run *-merge *-commit *ly"

VERBS = "|".join(f"{_PLAIN} {_SHAPED}".split())
