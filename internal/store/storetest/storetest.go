// Package storetest is the conformance suite of the store: each test runs on both engines.
// It has no code but its tests.
package storetest
