# Builds the libraries, and installs them with the header and the pkg-config file.
PREFIX ?= /usr/local
CARGO_TARGET_DIR ?= ../../target

built = $(CARGO_TARGET_DIR)/release/libsurp_c
shared = $(if $(filter Darwin,$(shell uname -s)),dylib,so)
version = $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
root = $(DESTDIR)$(PREFIX)

.PHONY: all install

all:
	cargo build --locked --release -p surp-c --target-dir "$(CARGO_TARGET_DIR)"

# It does not build, so that it can run as a user who has no cargo.
install:
	install -d "$(root)/include" "$(root)/lib/pkgconfig"
	install -m 644 include/surp.h "$(root)/include"
	install -m 644 "$(built).a" "$(built).$(shared)" "$(root)/lib"
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(version)|' surp.pc.in >"$(root)/lib/pkgconfig/surp.pc"
