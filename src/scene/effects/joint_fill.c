#include "scene/effects/joint_fill.h"

const sn_prop_def sn_effect_joint_fill = {
    "Joint Fill", "SINEW Joint Fill", SN_GROUP, .category = "Generate",
    SN_CHILDREN(SN_DEF("Center", "SINEW Joint Fill-0001", SN_POINT, 2, SN_CENTRED),
                SN_DEF("Radius", "SINEW Joint Fill-0002", SN_NUMBER, .initial = {20},
                       SN_RANGE(0, SN_MAX_JOINT_FILL_RADIUS)),
                SN_DEF("Clearance", "SINEW Joint Fill-0003", SN_NUMBER,
                       SN_RANGE(0, SN_MAX_JOINT_FILL_RADIUS)),
                SN_DEF("Cover", "SINEW Joint Fill-0004", SN_LAYER_REF),
                SN_DEF("Cover Center", "SINEW Joint Fill-0005", SN_POINT, 2),
                SN_DEF("Cover Angle", "SINEW Joint Fill-0006", SN_NUMBER))};
