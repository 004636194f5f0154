/* The Joint Fill effect: the places of its children. */
#pragma once

#include "scene/schema.h"

extern const sn_prop_def sn_effect_joint_fill;

enum {
    SN_JOINT_FILL_CENTER,
    SN_JOINT_FILL_RADIUS,
    SN_JOINT_FILL_CLEARANCE,
    SN_JOINT_FILL_COVER,
    SN_JOINT_FILL_COVER_CENTER,
    SN_JOINT_FILL_COVER_ANGLE,
};
enum { SN_MAX_JOINT_FILL_RADIUS = 1000 };
