#define ALPHA 0.4
