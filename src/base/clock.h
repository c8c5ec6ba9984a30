#pragma once

/* Seconds since some fixed moment. Setting the date does not move it. */
double clock_seconds(void);
