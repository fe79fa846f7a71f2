/*
 * What not every compiler spells alike.
 */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

/* The text of `name`, after any macro has replaced it. */
#define QUOTED(name)            QUOTED_AS_WRITTEN(name)
#define QUOTED_AS_WRITTEN(text) #text

/* A hint for the loop that follows. These are tuned for clang; other compilers use their own. */
#ifdef __clang__
#define LOOP(hint) _Pragma(QUOTED(clang loop hint))
#else
#define LOOP(hint)
#endif

#endif
