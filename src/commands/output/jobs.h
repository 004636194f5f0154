/* Renders that run in the background, each on a thread and a copy of the scene of its own.
 * These functions belong to the thread that uses the project. */
#pragma once

#include "commands/command.h"

typedef struct sn_job sn_job;
typedef SN_ARRAY(sn_job *) sn_jobs; /* From the oldest. */

/* Reads the render's arguments from the call, and starts it unless they are wrong. The job belongs
 * to `jobs`. `saves` saves the project first, if it has a file. */
sn_job *sn_job_start(sn_jobs *jobs, sn_call *call, bool saves);

sn_job *sn_job_named(const sn_jobs *jobs, const char *id, sn_error *err);
/* The record that ae_render_status gives. */
json_t *sn_show_job(sn_job *job);
/* Returns once it has stopped and tidied up. A job that has ended stays as it is. */
void sn_job_cancel(sn_job *job);

void sn_jobs_wait(sn_jobs *jobs);
/* Cancels those that are running. */
void sn_jobs_free(sn_jobs *jobs);
