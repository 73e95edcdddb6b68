// What a bundled program may add to the output of demo.c.
#ifndef DEMO_H
#define DEMO_H

// Called at the end of each operation's line. The default prints nothing.
void demo_print_details(void);

#endif
