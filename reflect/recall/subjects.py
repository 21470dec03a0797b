"""The rules of a file whose subject a prompt names.

A task shares a word or two with the rule that bears on it, which is too little for the gate. But
whoever wrote the file meant every session to read it, so one telling word is enough here.
"""

import re
import sqlite3
from collections.abc import Sequence
from json import dumps

from reflect.events.database import has_table
from reflect.notes.terms import stems, words
from reflect.recall.everyday import everyday
from reflect.recall.query import MOST_NOTES, Hit
from reflect.recall.ranking import Ranked

_BAR = -7.0  # points, where the gate asks for 0
_BAR_FOR_CHORES = -2.0
_CLOSE = 6.0  # points behind the best note
_FOCUS = 0.3  # in a long prompt, one word in common is chance
_CHORES = frozenset(("test", "error"))  # everyday words, but every rule file has rules on them
_EVERYDAY_CHINESE = """
一个 一下 一些 这个 那个 所有 每个 什么 怎么 如何 可以 需要 必须 不要 不能 没有 是否 使用 进行 通过
添加 增加 修改 改动 更新 实现 处理 检查 查看 运行 执行 代码 文件 函数 方法 功能 项目 问题 时间 时候
内容 相关 现在 当前 已经 然后 如果 因为 或者 以及 用户 页面 显示 开发
"""
_FILED = """SELECT note FROM rules
    WHERE author = 'file' AND applies != '' AND note IN (SELECT value FROM json_each(?))"""


def filed(db: sqlite3.Connection, found: Sequence[Ranked | Hit]) -> set[int]:
    """The numbers of those that are a file's rules."""
    if not (found and has_table(db, "rules")):
        return set()
    return {number for (number,) in db.execute(_FILED, [dumps([one.note.number for one in found])])}


def sharing_room(db: sqlite3.Connection, hits: list[Hit]) -> list[Hit]:
    """After the best, other notes go before a file's rules, which the client may have loaded."""
    if sum(not hit.withheld for hit in hits) <= MOST_NOTES:
        return hits
    rules = filed(db, hits)
    return hits[:1] + sorted(hits[1:], key=lambda h: (bool(h.withheld), h.note.number in rules))


def named(db: sqlite3.Connection, ranked: Sequence[Ranked]) -> list[Ranked]:
    least = max([_BAR, *(one.strength - _CLOSE for one in ranked)])
    near = [one for one in ranked if one.strength > least and not one.repeats]
    rules = filed(db, near)
    return [one for one in near if one.note.number in rules and _is_named(one)]


def _is_named(one: Ranked) -> bool:
    shared = one.overlap.shared
    subjects = set(shared & _CHORES if one.strength > _BAR_FOR_CHORES else ())
    if one.overlap.focus >= _FOCUS:
        subjects.update(filter(_is_telling, shared - everyday()))
    prose = re.sub("`[^`]*`", " ", one.note.key_insight)  # an example's words are not its subject
    return bool(subjects) and not subjects.isdisjoint(stems(words(prose)))


def _is_telling(stem: str) -> bool:
    """Not one Han character alone, nor a pair that holds a Japanese ending or particle."""
    has_hiragana = any("\u3041" <= character <= "\u309f" for character in stem)
    return len(stem) > 1 and not (has_hiragana or stem in _EVERYDAY_CHINESE)
