CFLAGS ?= -O2 -Wall
sources = main.c app.c game.c ai.c draw.c font.c

sneak: $(sources) $(wildcard *.h)
	$(CC) $(CFLAGS) -o $@ $(sources) $$(pkg-config --cflags --libs wits sdl2) -lm
