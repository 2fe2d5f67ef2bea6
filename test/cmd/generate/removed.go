package main

func generateRemovedAPIs() error { return nil }
