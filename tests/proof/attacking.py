"""Attacking a body directly, without declaring a claim."""

from verify.checkers.proof import verdicts


def attack(body, region=None, /, **given):
    return verdicts.attack(body, given, region)


def verdict(body, /, **given):
    return attack(body, **given).verdict
