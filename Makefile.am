# The lists of files are in sources.am, which scripts/list-sources writes.
include $(srcdir)/sources.am

AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/src/include $(LUA_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = $(WITS_CFLAGS)
AM_LDFLAGS = $(PROGRAM_LDFLAGS)
ARFLAGS = cr

# ---- The engine, compiled once for everything below ----

noinst_LTLIBRARIES = libengine.la
libengine_la_SOURCES = $(library_sources)
nodist_libengine_la_SOURCES = generated/library.c
libengine_la_LIBTOOLFLAGS = --tag=disable-static
libengine_la_LIBADD = $(LIBM)
EXTRA_libengine_la_DEPENDENCIES = sources.am

# ---- Lua: the system's, or with --with-lua-source a hidden copy and a visible one ----

if LUA_SOURCE
noinst_LTLIBRARIES += libluahidden.la libluavisible.la
hidden_lua = libluahidden.la
visible_lua = libluavisible.la
else
hidden_lua = $(LUA_LIBS)
visible_lua = $(LUA_LIBS)
endif

libluahidden_la_SOURCES = build-aux/lua-source.c
libluahidden_la_CFLAGS = $(AM_CFLAGS) -w $(LUA_SYSTEM)
libluahidden_la_LIBTOOLFLAGS = --tag=disable-static
libluavisible_la_SOURCES = build-aux/lua-source.c
libluavisible_la_CFLAGS = $(libluahidden_la_CFLAGS) $(LUA_LOADER) -DWITS_LUA_VISIBLE -fvisibility=default
libluavisible_la_LIBTOOLFLAGS = --tag=disable-static
libluavisible_la_LIBADD = $(LUA_LIBS) $(LIBM)

# ---- The library ----

lib_LTLIBRARIES = libwits.la
libwits_la_SOURCES =
libwits_la_LIBADD = libengine.la $(hidden_lua)
libwits_la_LDFLAGS = -version-info $(ABI_VERSION) -no-undefined -export-symbols-regex '^wits_'
pkginclude_HEADERS = $(public_headers)

packages = wits

install-exec-hook:
	for name in $(packages); do \
	  LD='$(LD)' OBJCOPY='$(OBJCOPY)' AR='$(AR)' RANLIB='$(RANLIB)' $(SHELL) \
	    $(srcdir)/build-aux/seal-archive '$(DESTDIR)$(libdir)'/lib$$name.a || exit; \
	done

# The .pc files are written here so that they follow `make install prefix=...`.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(pkgconfigdir)'
	for name in $(packages); do \
	  $(SED) -e 's|[@]prefix@|$(prefix)|' -e 's|[@]libdir@|$(libdir)|' \
	    -e 's|[@]includedir@|$(includedir)|' -e 's|[@]VERSION@|$(VERSION)|' \
	    -e 's|[@]LUA_PC@|$(LUA_PC)|' -e 's|[@]LIBM@|$(LIBM)|' \
	    $(srcdir)/$$name.pc.in >'$(DESTDIR)$(pkgconfigdir)'/$$name.pc && \
	  chmod 644 '$(DESTDIR)$(pkgconfigdir)'/$$name.pc || exit; \
	done

uninstall-local:
	for name in $(packages); do rm -f '$(DESTDIR)$(pkgconfigdir)'/$$name.pc; done

# ---- The Lua module, which takes Lua from the program that loads it ----

luaexecdir = $(libdir)/lua/$(LUA_VERSION)
if !LUA_SOURCE
luaexec_LTLIBRARIES = wits.la
endif
wits_la_SOURCES = src/bind/module.c
wits_la_LIBADD = libengine.la
wits_la_LIBTOOLFLAGS = --tag=disable-static
wits_la_LDFLAGS = -module -avoid-version -export-symbols-regex '^luaopen_wits'

metadir = $(pkgdatadir)/meta
dist_meta_DATA = $(meta_lua)

# The kit's annotations are in its source, which editors find here by its module name.
kitmetadir = $(metadir)/wits
kitmeta_DATA = lua/wits/kit.lua

# ---- The wrapper for LuaJIT ----

luajitdir = $(datadir)/lua/5.1/wits_ffi
dist_luajit_DATA = $(luajit_lua)

# ---- The command ----

bin_PROGRAMS = wits
wits_SOURCES = $(command_sources)
nodist_wits_SOURCES = generated/command.c
wits_CPPFLAGS = $(AM_CPPFLAGS)
wits_LDADD = libserve.la libengine.la $(visible_lua) $(THREAD_LIBS)
if LUA_SOURCE
wits_LDFLAGS = $(AM_LDFLAGS) -export-dynamic
endif
if HAVE_ZLIB
wits_CPPFLAGS += -DHAVE_ZLIB=1 $(ZLIB_CFLAGS)
wits_LDADD += $(ZLIB_LIBS)
endif
if HAVE_JANSSON
wits_CPPFLAGS += -DHAVE_JANSSON=1 $(JANSSON_CFLAGS)
wits_LDADD += $(JANSSON_LIBS)
endif

# ---- The inspector's page and, with libmicrohttpd, its server and libwits-inspect ----

noinst_LTLIBRARIES += libserve.la
libserve_la_SOURCES =
nodist_libserve_la_SOURCES = generated/page.c
libserve_la_CPPFLAGS = $(AM_CPPFLAGS) $(MICROHTTPD_CFLAGS)
libserve_la_LIBTOOLFLAGS = --tag=disable-static

if HAVE_MICROHTTPD
libserve_la_SOURCES += $(serve_sources)
libserve_la_LIBADD = $(MICROHTTPD_LIBS)
wits_CPPFLAGS += -DHAVE_MICROHTTPD=1
packages += wits-inspect
pkginclude_HEADERS += src/include/wits/inspect.h
lib_LTLIBRARIES += libwits-inspect.la
endif

# Given libwits.la, libtool would link again as it installs, and refuse `make install prefix=...`.
libwits_inspect_la_SOURCES =
libwits_inspect_la_LIBADD = libserve.la
libwits_inspect_la_LDFLAGS = $(libwits_la_LDFLAGS) -Wl,-L.libs,-lwits
EXTRA_libwits_inspect_la_DEPENDENCIES = libwits.la

# ---- Embedded Lua, and the inspector's page ----

embed_lua = $(SHELL) $(srcdir)/build-aux/embed-lua

generated/library.c: $(library_lua) build-aux/embed-lua sources.am
	$(AM_V_GEN)$(embed_lua) $@ embedded_library $(srcdir) $(library_lua)

generated/command.c: $(command_lua) build-aux/embed-lua sources.am
	$(AM_V_GEN)$(embed_lua) $@ embedded_command $(srcdir) $(command_lua)

generated/page.c: $(web_files) build-aux/embed-page sources.am
	$(AM_V_GEN)$(SHELL) $(srcdir)/build-aux/embed-page $@ $(srcdir)

CLEANFILES = generated/library.c generated/command.c generated/page.c

# ---- The man page and the shells' completion, which the command writes from its own help ----

manual_files = generated/wits.1 generated/bash/wits generated/zsh/_wits
CLEANFILES += $(manual_files)
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions

if !CROSS_COMPILING
nodist_man_MANS = generated/wits.1
bashcompletion_DATA = generated/bash/wits
zshcompletion_DATA = generated/zsh/_wits
endif

$(manual_files): wits$(EXEEXT) $(manual_lua)
	$(AM_V_GEN)case $@ in *.1) form=man ;; */bash/*) form=bash ;; *) form=zsh ;; esac && \
	  $(MKDIR_P) $(@D) && ./wits$(EXEEXT) run $(srcdir)/build-aux/manual -- $$form >$@.new && \
	  mv $@.new $@

# ---- The library as one .c and one .h ----

.PHONY: amalgamation
amalgamation:
	$(MKDIR_P) amalgamation
	$(AM_V_GEN)if test -n '$(LUA)'; then \
	  $(LUA) $(srcdir)/build-aux/amalgamate/main.lua amalgamation; \
	else \
	  $(MAKE) $(AM_MAKEFLAGS) wits$(EXEEXT) && \
	  ./wits$(EXEEXT) run $(srcdir)/build-aux/amalgamate -- amalgamation; \
	fi

CLEANFILES += amalgamation/wits.c amalgamation/wits.h

# ---- Suites see the engine's insides; hosts and benchmarks see only the public API ----

unit_libraries = libengine.la $(visible_lua) $(CHECK_LIBS) $(THREAD_LIBS)
serve_libraries = libserve.la $(unit_libraries)
public_libraries = libwits.la $(visible_lua) $(LIBM) $(THREAD_LIBS)

check_PROGRAMS = $(host_programs) $(bench_programs) tests/fuzz/replay $(unit_programs)
TESTS = $(unit_programs)
if !HAVE_CHECK
AM_CPPFLAGS += -DWITHOUT_CHECK
endif

.PHONY: check-programs host-programs unit-programs
check-programs: $(check_PROGRAMS)
host-programs: $(host_programs:=$(EXEEXT))
unit-programs: $(unit_programs:=$(EXEEXT))

# ---- The fuzz targets, in a replayer, and for scripts/fuzz under libFuzzer ----

tests_fuzz_replay_SOURCES = $(fuzz_sources) tests/fuzz/replay.c
tests_fuzz_replay_LDADD = libengine.la $(visible_lua)

EXTRA_PROGRAMS = tests/fuzz/libfuzzer
tests_fuzz_libfuzzer_SOURCES = $(fuzz_sources) tests/fuzz/libfuzzer.c
tests_fuzz_libfuzzer_LDADD = $(tests_fuzz_replay_LDADD)
tests_fuzz_libfuzzer_LDFLAGS = -fsanitize=fuzzer

# ---- The tarball ----

EXTRA_DIST = $(library_lua) $(command_lua) $(other_files) LICENSE \
  wits.pc.in wits-inspect.pc.in wits-dev-1.rockspec build-aux/amalgamate $(manual_lua) \
  build-aux/ffi-declarations.lua \
  $(web_files) package.json package-lock.json eslint.config.js build-aux/embed-page \
  build-aux/embed-lua build-aux/seal-archive .clang-format .clang-tidy .luacheckrc .luarc.json

# Whole folders are shipped, and a build in the source tree leaves its objects in them.
# A cross build cannot run the command, so the tarball has a copy of what that writes.
dist-hook: $(manual_files)
	chmod -R u+w '$(distdir)'
	$(MKDIR_P) '$(distdir)/man' '$(distdir)/completion'
	cp generated/wits.1 '$(distdir)/man'
	cp generated/bash/wits '$(distdir)/completion/wits.bash'
	cp generated/zsh/_wits '$(distdir)/completion'
	find '$(distdir)' \( -name '*.o' -o -name .deps -o -name .libs -o -name .dirstamp \) \
	  -prune -exec rm -rf {} +
