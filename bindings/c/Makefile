# Builds the libraries, and installs them with the header and the pkg-config file.
PREFIX ?= /usr/local
CARGO_TARGET_DIR ?= ../../target

built = $(CARGO_TARGET_DIR)/release/libsurp_c
shared = $(if $(filter Darwin,$(shell uname -s)),dylib,so)
version = $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
root = $(DESTDIR)$(PREFIX)
# Leaves room in the library for an install name of any length.
link_flags = $(if $(filter dylib,$(shared)),-C link-arg=-headerpad_max_install_names)

.PHONY: all install

all:
	cargo rustc --locked --release -p surp-c --lib --target-dir "$(CARGO_TARGET_DIR)" -- $(link_flags)

# It does not build, so that it can run as a user who has no cargo.
install:
	install -d "$(root)/include" "$(root)/lib/pkgconfig"
	install -m 644 include/surp.h "$(root)/include"
	install -m 644 "$(built).a" "$(built).$(shared)" "$(root)/lib"
# A program records this name when it is linked. It would otherwise be the path of the build.
ifeq ($(shared),dylib)
	install_name_tool -id "$(PREFIX)/lib/libsurp_c.dylib" "$(root)/lib/libsurp_c.dylib"
endif
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(version)|' surp.pc.in >"$(root)/lib/pkgconfig/surp.pc"
