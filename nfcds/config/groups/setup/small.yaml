# @package _global_
setup: small
