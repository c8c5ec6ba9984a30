/* assimp trusts much of what a file says, and our checks cannot foresee all damage. While a thread
 * is guarded, a crash of its own ends the process as a bad scene does, with a message that names
 * the file. One thread at a time. */
#pragma once

void crash_guard_begin(const char *path);

void crash_guard_end(void);
