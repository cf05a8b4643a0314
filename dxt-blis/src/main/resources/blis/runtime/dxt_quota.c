// The CPU quota of the process, in either version of Linux's control groups (cgroups).
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dxt_internal.h"

// The next field of a line, which is cut off it.
static char *field(char **rest, const char *separators) {
  char *const text = strsep(rest, separators);
  return text != NULL ? text : "";
}

static bool lists_cpu(char *controllers) {
  while (controllers != NULL) {
    if (strcmp(field(&controllers, ","), "cpu") == 0) return true;
  }
  return false;
}

// The table of mounts writes a blank or a backslash in a path as \ and three octal digits.
static char *unescape(char *path) {
  for (char *at = path; (at = strchr(at, '\\')) != NULL; at++) {
    if (sscanf(at + 1, "%3hho", (unsigned char *)at) == 1 && strlen(at) >= 4)
      memmove(at + 1, at + 4, strlen(at + 4) + 1);
  }
  return path;
}

// The first or second number in a file of a group, or 0.
static long long number(const char *group, const char *name, int position) {
  char *path;
  if (asprintf(&path, "%s/%s", group, name) < 0) return 0;
  FILE *const file = fopen(path, "re");
  free(path);
  if (file == NULL) return 0;
  long long numbers[2];
  const int count = fscanf(file, "%lld %lld", numbers, numbers + 1);
  fclose(file);
  return position < count ? numbers[position] : 0;
}

// A group may run for `quota` in each `period`. With no limit, that reads "max" or -1.
static int cpus_of(const char *group, int version) {
  const long long quota = number(group, version == 2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
  const long long period =
      version == 2 ? number(group, "cpu.max", 1) : number(group, "cpu.cfs_period_us", 0);
  if (quota <= 0 || period <= 0 || quota / period >= INT_MAX) return INT_MAX;
  return (int)((quota - 1) / period + 1);
}

// The least quota of a group and of its ancestors, as far as one line of the table of mounts shows
// them. A container's mount often starts below the root of the hierarchy.
static int cpus_in_mount(char *line, const char *group, int version) {
  for (int i = 0; i < 3; i++) field(&line, " ");
  const char *const root = unescape(field(&line, " ")), *const point = unescape(field(&line, " "));
  while (line != NULL && strcmp(field(&line, " "), "-") != 0) continue;
  if (strcmp(field(&line, " "), version == 2 ? "cgroup2" : "cgroup") != 0) return INT_MAX;
  field(&line, " ");
  if (version == 1 && !lists_cpu(field(&line, "\n"))) return INT_MAX;
  const size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
  char *folder;
  if (strncmp(group, root, hidden) != 0 || (group[hidden] != '/' && group[hidden] != 0) ||
      asprintf(&folder, "%s%s", point, group + hidden) < 0) {
    return INT_MAX;
  }
  int cpus = cpus_of(folder, version);
  for (char *slash; (slash = strrchr(folder + strlen(point), '/')) != NULL;) {
    *slash = 0;
    cpus = (int)dxt_min(cpus, cpus_of(folder, version));
  }
  free(folder);
  return cpus;
}

static int cpus_in_hierarchy(const char *group, int version) {
  FILE *const mounts = fopen("/proc/self/mountinfo", "re");
  if (mounts == NULL) return INT_MAX;
  int cpus = INT_MAX;
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, mounts) > 0;)
    cpus = (int)dxt_min(cpus, cpus_in_mount(line, group, version));
  free(line);
  fclose(mounts);
  return cpus;
}

// Each line gives a hierarchy's number, its controllers, and the group of the process in it.
// Version 2 lists no controllers.
int dxt_cpu_quota(void) {
  FILE *const groups = fopen("/proc/self/cgroup", "re");
  if (groups == NULL) return INT_MAX;
  int cpus = INT_MAX;
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, groups) > 0;) {
    char *rest = line;
    field(&rest, ":");
    char *const controllers = field(&rest, ":");
    const int version = *controllers == 0 ? 2 : 1;
    if (version == 2 || lists_cpu(controllers))
      cpus = (int)dxt_min(cpus, cpus_in_hierarchy(field(&rest, "\n"), version));
  }
  free(line);
  fclose(groups);
  return cpus;
}
