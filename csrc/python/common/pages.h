/* Gives the core the operating system's ways to get memory pages. See core/base/memory.h. */
#ifndef PIXCOL_PAGES_H
#define PIXCOL_PAGES_H

/* Sets those hooks of memory.h that this system supports. They may be called without the GIL. */
void set_page_hooks(void);

#endif
