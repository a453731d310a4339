//go:build !linux

package main

func heedMemoryCap() {}
