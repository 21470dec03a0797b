"""The verbs of a developer's orders, each list as one slot of a phrase."""

from reflect.signals.phrases import one_of

# Any order. The last line is verbs by their shape, and the adverb in "never silently drop".
VERB = one_of("""
    accept access activate add address adhere adopt alias allow alter amend annotate answer
    append apply approve archive ask assert assign assume attach audit avoid await back backup
    base batch be begin benchmark bind block branch break bring build bump bundle bypass cache
    call capture cast catch chain change check checkout choose cite clean clear clone close code
    collect comment commit compare compile comply compress compute configure confirm connect
    consider consult convert copy count cover create cross-reference cut debounce debug declare
    decode dedupe default define delete depend deploy derive describe destroy detect develop
    disable discard discuss display do document double downgrade download draft drop dry-run
    dump echo edit email embed emit enable encode encrypt end enforce ensure enter escape
    examine exclude execute exit expand expect expire explain export expose extend extract fake
    fall favor favour fetch file fill filter finish fire fix flag flush focus fold follow force
    forget fork format freeze give go grant grep group guard guess gzip hand handle hard
    hardcode hash have hide highlight hit hold ignore implement import include increment indent
    inherit inject inline insert inspect install introduce invent invoke issue join justify keep
    kill label launch lay lead leak lean leave let limit link lint list load lock log look loop
    lower lowercase maintain make map mark mask match measure mention merge mix mock monitor
    mount move mute name nest note nuke obey omit open opt order output override overwrite pad
    parse pass paste patch pause pay perform persist pick pin ping pipe place plan point poll
    post prefer prefix prepare prepend present preserve print proceed process profile prompt
    propose protect provide prune publish pull purge push put query queue quote raise reach read
    rebase rebuild record redact redirect refactor refer reference reformat refresh register
    reinstall reject release reload rely remember remind remove rename render reorder repeat
    replace reply report reproduce request require rerun reset resolve respect respond restart
    restore rethrow retry return reuse reveal revert review rewrite roll round route run salt
    save say scan scope scrub seal search seed select send serve set shadow share shell ship
    shorten show sign silence skip sleep sort source spawn speak spell spin split squash ssh
    stage start stash state stay stick stop store stream strip structure stub submit suffix
    suggest supply support suppress swallow swap switch sync tag tail take talk target tear tell
    test think throttle throw tidy touch trace track treat trigger trim trust try turn tweak
    type uninstall unit-test unset unwrap upgrade upload uppercase use vendor wait warn watch
    wipe wire word work wrap write zip
    *ize *ise *ify *ate *-annotate *-case *-check *-code *-commit *-merge *-pick *-push *-run *ly
""")
# After "always" or "never", these show a report ("always fails", "never seen"), not an order.
NOT_AN_ORDER = "!" + one_of("""
    *s *ed *ing , a again an and at been before broke built came crash did done empty ever fail
    false felt found fun gave get glad going gonna good got gotten had hang happy heard i in is it
    kept knew left lost made meant mind nice null on once or ran said same saw seem seen sent so the
    thought told too took true understood was went were will would wrote
""")
# To pick a way of working. Unlike "add" or "fix", these are never done with.
CHOOSE = one_of("use prefer avoid follow stick favor favour")
# What a team does as a matter of course.
PRACTISE = one_of(f"""
    {CHOOSE} allow commit deploy format keep merge name pin publish push put rebase release require
    run ship squash store support target test write
""")
# What an agent is told to stop doing.
MEDDLE = one_of("do use run make add touch edit commit push change put write create")
# The steps that surround a piece of work.
ROUTINE = one_of("""
    ask bump check commit confirm format lint rebase rebuild regenerate run tell test update
""")
